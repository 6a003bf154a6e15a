"""Install the systems in the working directory, which is the scratch folder."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import with_loam
from systems import SYSTEMS

HERE = Path(__file__).resolve().parent


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=sys.stderr)


def isolate() -> None:
    """Keep child processes out of the user's home and stores, with telemetry off."""
    caches = ["GOCACHE", "GOMODCACHE", "GOENV"]
    paths = subprocess.check_output(["go", "env", *caches], text=True).splitlines()
    for key in list(os.environ):
        if key.startswith(("LOAM_", "XDG_", "MEM0_")):
            del os.environ[key]
    os.environ.update(
        zip(caches, paths, strict=True),
        HOME=os.path.abspath("home"),
        FASTEMBED_CACHE_PATH=os.path.abspath("onnx"),
        MEM0_TELEMETRY="False",
        LANGSMITH_TRACING="false",
        HF_HUB_DISABLE_TELEMETRY="1",
        DO_NOT_TRACK="1",
        CGO_ENABLED="0",
    )
    Path("home").mkdir(exist_ok=True)


def python(name: str) -> str:
    return f"{name}/bin/python" if uses_onnx(name) else sys.executable


def uses_onnx(name: str) -> bool:
    return "fastembed" in SYSTEMS[name].packages


def build_loam() -> None:
    binary = os.path.abspath("bin/loam")
    run("go", "build", "-C", HERE.parents[1], "-trimpath", "-o", binary, "./cmd/loam")


def install(name: str) -> None:
    done = Path(f"{name}.installed")
    if done.exists():
        return
    if name in with_loam.MODELS:
        run(*with_loam.loam(name, Path(name), "model", "pull", with_loam.MODELS[name]))
    elif name == "mcp":
        run("npm", "install", "--no-audit", "--prefix", name, *SYSTEMS[name].packages)
    elif uses_onnx(name):
        install_python(name)
    done.touch()


def install_python(name: str) -> None:
    uv = Path("tools/bin/uv")
    if not uv.exists():
        run(sys.executable, "-m", "venv", "tools")
        run("tools/bin/pip", "install", "-q", "uv")
    run(uv, "venv", "-q", "--clear", "-p", sys.executable, name)
    # Bytecode is compiled now, as pip would, so that no cold start pays for it.
    pip = [str(uv), "pip", "install", "-q", "--compile-bytecode", "-p", python(name)]
    run(*pip, *SYSTEMS[name].packages)
    run(python(name), HERE / "minilm.py")
    if name != "mem0":
        return
    # spaCy's makers do not publish its models on PyPI.
    if shutil.which("micromamba"):
        model = "spacy-model-en_core_web_sm"
        conda = ["micromamba", "create", "-qy", "--no-deps", "-c", "conda-forge"]
        run(*conda, "-p", os.path.abspath("spacy"), model)
        site = next(Path(name).glob("lib/*/site-packages"))
        found = next(Path("spacy").rglob("en_core_web_sm-*.dist-info"))
        for part in found.parent.glob("en_core_web_sm*"):
            shutil.copytree(part, site / part.name)
    else:
        run(*pip, "pip")
        run(python(name), "-m", "spacy", "download", "en_core_web_sm")


def size_mb(name: str) -> float:
    """Return the size of a system and its models, without Python or Node."""
    own = {"loam-words": ["bin"], "mcp": ["mcp"]}
    own |= {system: ["bin", f"{system}/models"] for system in with_loam.MODELS}
    files = [f for top in own.get(name, [name, "onnx"]) for f in Path(top).rglob("*")]
    return sum(f.lstat().st_size for f in files if f.is_file()) / 1e6
