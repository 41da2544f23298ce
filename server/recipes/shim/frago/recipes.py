"""What a workflow imports in order to call other recipes. Each call goes through Mynah's command line."""

import json
import os
import subprocess
import time
from typing import Any, Optional


class RecipeError(Exception):
    """A recipe could not be run, or did not succeed."""


class RecipeExecutionError(RecipeError):
    """The recipe that was called did not succeed."""

    def __init__(self, message: str = "", recipe_name: str = "", exit_code: int = 1, stderr: str = "") -> None:
        super().__init__(message)
        self.recipe_name, self.exit_code, self.stdout, self.stderr = recipe_name, exit_code, "", stderr or message


class RecipeNotFoundError(RecipeExecutionError):
    """There is no recipe of that name."""


class RecipeValidationError(RecipeExecutionError):
    """The recipe, or what it was given, is not valid."""


class WorkflowContext:
    """Environment variables that a workflow shares with the recipes that it calls."""

    def __init__(self, shared_env: Optional[dict[str, str]] = None) -> None:
        self.shared_env = dict(shared_env or {})

    def set(self, key: str, value: str) -> None:
        self.shared_env[key] = value

    def get(self, key: str, default: Optional[str] = None) -> Optional[str]:
        return self.shared_env.get(key, default)

    def update(self, env_dict: dict[str, str]) -> None:
        self.shared_env.update(env_dict)

    def as_dict(self) -> dict[str, str]:
        return dict(self.shared_env)


class RecipeRunner:
    def run(
        self,
        name: str,
        params: Optional[dict[str, Any]] = None,
        output_target: str = "stdout",
        output_options: Optional[dict[str, Any]] = None,
        env_overrides: Optional[dict[str, str]] = None,
        workflow_context: Optional[WorkflowContext] = None,
        **_options: Any,
    ) -> dict[str, Any]:
        began = time.monotonic()
        command = ["mynah", "recipe", "run", name, "--params", json.dumps(params or {}), "--json"]
        if output_target == "file" and output_options and output_options.get("path"):
            command += ["--output-file", str(output_options["path"])]
        shared = {**(workflow_context.as_dict() if workflow_context else {}), **(env_overrides or {})}
        env = {**os.environ, **{key: str(value) for key, value in shared.items()}}
        ended = subprocess.run(command, capture_output=True, text=True, check=False, env=env)
        answer = json.loads(ended.stdout)
        if not answer["success"]:
            kinds = {"not_found": RecipeNotFoundError, "invalid": RecipeValidationError}
            kind = kinds.get(answer["error"]["type"], RecipeExecutionError)
            raise kind(answer["error"]["message"], name, ended.returncode, ended.stderr)
        return {**answer, "stderr": ended.stderr, "error": None, "execution_time": time.monotonic() - began, "recipe_name": name}
