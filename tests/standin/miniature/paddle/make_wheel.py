import sys
import zipfile
from pathlib import Path

root, info = Path(sys.argv[1]), "paddlepaddle-0.0.0.dist-info"
Path("python/dist").mkdir(parents=True, exist_ok=True)
with zipfile.ZipFile("python/dist/paddlepaddle-0.0.0-py3-none-any.whl", "w") as wheel:
    for header in root.glob("paddle/**/*.h"):
        wheel.write(header, f"paddle/include/{header.relative_to(root)}")
    wheel.writestr("paddle/__init__.py", "")
    wheel.writestr(
        f"{info}/METADATA", "Metadata-Version: 2.1\nName: paddlepaddle\nVersion: 0.0.0\n"
    )
    wheel.writestr(
        f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    )
    wheel.writestr(f"{info}/RECORD", "")
