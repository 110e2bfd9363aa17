"""The parts that need torch: image encoders and text-to-image pipelines."""
