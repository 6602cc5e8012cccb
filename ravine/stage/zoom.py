"""The option of every section that follows the landscape's zoom."""

from optim_core.analysis.terrain import Window
from ravine.scenario.base import Coordinate, Model
from ravine.scene import Scene


class Zoomable(Model):
    zoom: tuple[Coordinate, Coordinate, Coordinate, Coordinate] | None = None

    def window(self, scene: Scene) -> Window:
        """What is in view."""
        zoom = self.zoom
        return zoom if zoom and zoom[0] < zoom[1] and zoom[2] < zoom[3] else scene.terrain.window
