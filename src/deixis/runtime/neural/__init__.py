"""The network in torch: what training fits, the export traces and `large` runs."""
