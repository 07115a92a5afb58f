"""What `lint` found."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from lastro.messages import Location, Message

Severity: TypeAlias = Literal["error", "warning", "info"]


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: Severity
    message: Message
    location: Location

    @property
    def file(self) -> str:
        return self.location.path

    @property
    def line(self) -> int:
        """The first, when the finding is about the whole file."""
        return self.location.line or 1


@dataclass(frozen=True)
class LintResult:
    files: tuple[str, ...]
    findings: tuple[Finding, ...]
    strict: bool = False

    def count(self, severity: Severity) -> int:
        return sum(finding.severity == severity for finding in self.findings)

    @property
    def status(self) -> Literal["passed", "warned", "failed"]:
        if self.count("error") or (self.strict and self.count("warning")):
            return "failed"
        return "warned" if self.count("warning") else "passed"

    @property
    def exit_code(self) -> int:
        return int(self.status == "failed")

    def to_dict(self) -> dict[str, Any]:
        findings = [
            {"rule": f.rule, "severity": f.severity, "file": f.file, "line": f.line, "message": str(f.message)}
            for f in self.findings
        ]
        return {"status": self.status, "files": list(self.files), "findings": findings}
