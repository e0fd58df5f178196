"""Running servers, their projects and recorded exchanges."""
