"""What a workflow imports in order to call other recipes. Each call goes through Mynah's command line."""

import json
import subprocess
import time
from typing import Any, Optional


class RecipeExecutionError(Exception):
    """The recipe that was called did not succeed."""


class RecipeRunner:
    def run(self, name: str, params: Optional[dict[str, Any]] = None, **_options: Any) -> dict[str, Any]:
        began = time.monotonic()
        command = ["mynah", "recipe", "run", name, "--params", json.dumps(params or {}), "--json"]
        ended = subprocess.run(command, capture_output=True, text=True, check=False)
        answer = json.loads(ended.stdout)
        if not answer["success"]:
            raise RecipeExecutionError(answer["error"]["message"])
        return {**answer, "stderr": ended.stderr, "error": None, "execution_time": time.monotonic() - began, "recipe_name": name}
