"""Two black-box baselines on the studied SDKs, beside the audit."""
