"""The main job, from files to a build folder. Start at `build`."""
