"""The Python program in the manual of release 0.1.0."""

import numpy as np

import conform

result = conform.check(np.sqrt, op="sqrt", format="bf16")
print(result)  # also .failing, .causes, .witnesses, .diagnosis, .record
result.write("run")  # the files of --out
result.assert_passed()  # for pytest

conform.check(
    lambda x: x.astype(np.float16), op="convert", from_="f32", format="f16", quick=True
).assert_passed()
conform.check(np.argmin, op="argmin", format="f16", nans="first", quick=True).assert_passed()
