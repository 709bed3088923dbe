"""One module for each built-in probe, named after it. Its `FACTS` is the model of the probe's raw file."""
