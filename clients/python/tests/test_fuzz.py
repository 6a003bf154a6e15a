import subprocess
import sys


def test_schemathesis_finds_nothing(server, tmp_path):
    key = server.key("--user", "ana", "--role", "admin")
    # Ids are random, so cases that reused them from answers would differ from run to run.
    phases = [f"[phases.{phase}.extra-data-sources]\nresponses = false\n" for phase in ("coverage", "fuzzing")]
    (tmp_path / "schemathesis.toml").write_text("".join(phases))
    # The schema cannot say all that makes a request valid, such as that an id exists, so a 400 is no failure.
    options = "--seed 1 --max-examples 10 --workers 1 --phases coverage,fuzzing --generation-database none"
    options += " --checks all --exclude-checks positive_data_acceptance --suppress-health-check all"
    options += " --request-timeout 120 --continue-on-failure --no-color"
    headers = ["--header", f"Authorization: Bearer {key}", "--header", "Loam-Session: s", "--header", "Loam-User: ana"]
    command = [sys.executable, "-m", "schemathesis.cli", "run", server.url + "/v1/openapi.json"]
    run = subprocess.run([*command, *options.split(), *headers], cwd=tmp_path, capture_output=True, text=True)
    print(run.stdout, run.stderr)
    assert run.returncode == 0
    assert "Tested: " in run.stdout
