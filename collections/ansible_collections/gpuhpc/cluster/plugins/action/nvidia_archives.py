"""Runs the nvidia_archives module. With a bundle, it first sends the host the archives, if it needs them."""

from __future__ import annotations

from typing import Any

from ansible.errors import AnsibleActionFail
from ansible.plugins.action import ActionBase

from ..module_utils._base.errors import ClusterError
from ..module_utils._nvidia import bundle, nvidia_redist
from ..plugin_utils._builds.source_checks import bundled


class ActionModule(ActionBase):
    def send(self, options: dict[str, Any], architecture: str) -> str:
        """Returns the host's folder that now serves as a mirror."""
        components = options.get("components", "full")
        top = bundle.folder_of(components)
        name = nvidia_redist.manifest_name(options["version"])
        path = bundled(options["bundle"], f"{top}/{name}")
        manifest = nvidia_redist.read_manifest(path, str(path), bundle.checksums(path.parents[1]).get(f"{top}/{name}"))
        archives = nvidia_redist.select_archives(manifest, components, architecture)
        files = {
            each: bundled(options["bundle"], f"{top}/{each}")
            for each in (name, *(a["relative_path"] for a in archives))
        }

        shell = self._connection._shell
        folder: str = shell.tmpdir or self._make_tmp_path()
        parents = [shell.quote(shell.join_path(folder, each).rpartition("/")[0]) for each in files]
        self._low_level_execute_command(f"mkdir -p {' '.join(parents)}", sudoable=False)
        for each, file in files.items():
            self._transfer_file(str(file), shell.join_path(folder, each))
        return folder

    def run(self, tmp: None = None, task_vars: Any = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        options = dict(self._task.args)
        try:
            if options.get("bundle") and not self._task.check_mode:
                self._task.check_mode = True
                try:
                    probe: dict[str, Any] = self._execute_module(module_args=dict(options), task_vars=task_vars)
                finally:
                    self._task.check_mode = False
                if not probe.get("changed"):
                    return probe
                options["mirror"] = self.send(options, probe["architecture"])
            return dict(self._execute_module(module_args=options, task_vars=task_vars))
        except ClusterError as error:
            raise AnsibleActionFail(str(error)) from None
        finally:
            self._remove_tmp_path(self._connection._shell.tmpdir)
