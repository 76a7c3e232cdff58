"""The main job in a project that fetches ossa's sources from a git repository."""
import shutil

from stranger import StrangerTest, run
from tool import ROOT, main


class FetchContent(StrangerTest):
    def test_a_project_in_c_builds_and_runs_the_main_job(self):
        # A repository made from the working tree, so that it is what the other tests see.
        origin = self.home / "origin"
        for folder in ("cmake", "include", "shaders", "src"):
            shutil.copytree(ROOT / folder, origin / folder)
        shutil.copy(ROOT / "CMakeLists.txt", origin)
        run("git", "init", "--initial-branch=main", cwd=origin)
        run("git", "add", ".", cwd=origin)
        run("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid",
            "-c", "commit.gpgsign=false", "commit", "-m", "Snapshot", cwd=origin)
        build = self.build_consumer(f"-DOSSA_URL={origin.as_uri()}")
        self.assert_prints_pose(build / "with_static", self.case)


if __name__ == "__main__":
    main()
