"""The values that the benchmark's contracts allow. Each script here runs in its peer's own environment."""

UFS = "AC AL AP AM BA CE DF ES GO MA MT MS MG PA PB PR PE PI RJ RN RS RO RR SC SP SE TO".split()  # noqa: SIM905
STATUSES = ["pago", "pendente", "cancelado"]
ORDER_ID = "^P-[0-9]+$"
