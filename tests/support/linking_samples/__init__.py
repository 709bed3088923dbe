"""Small programs whose comments mark each use of some symbols. tests/query/test_linking.py says how."""

from tests.support.linking_samples import compiled, ecmascript, others

SAMPLES = ecmascript.SAMPLES | compiled.SAMPLES | others.SAMPLES
