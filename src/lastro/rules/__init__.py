"""From a contract to rules, and from rules to SQL trees. No I/O."""
