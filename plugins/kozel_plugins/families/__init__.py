"""The families `bura`, `kozel` and `turned`: each a flow, and what house rules may attach to in it."""
