"""Prints, as JSON, what each Python file under the working folder declares."""

import ast
import json
import pathlib

sources = {}
for path in pathlib.Path().rglob("*.py"):
    try:
        tree = ast.parse(path.read_bytes())
    except (SyntaxError, ValueError):
        continue
    functions, others = [], []
    for node in ast.walk(tree):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            functions.append(node.name)
        elif isinstance(node, ast.ClassDef):
            others.append(node.name)
        if isinstance(node, (ast.Module, ast.ClassDef)):
            for statement in node.body:
                if isinstance(statement, ast.Assign):
                    others += [target.id for target in statement.targets if isinstance(target, ast.Name)]
                elif isinstance(statement, ast.AnnAssign) and isinstance(statement.target, ast.Name):
                    others.append(statement.target.id)
    sources[path.as_posix()] = {"Functions": functions, "Others": others}
print(json.dumps(sources))
