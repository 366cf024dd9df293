"""The long computations behind the Explorer's panels, done in short steps."""
