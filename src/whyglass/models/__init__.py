"""A model as a prediction function: outputs, links, pipelines and wrappers."""
