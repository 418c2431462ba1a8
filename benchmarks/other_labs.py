"""Changes an RGB image of a slide into what another lab would have made of the same section."""

from collections.abc import Callable
from typing import TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

Image: TypeAlias = NDArray[np.uint8]
Floats: TypeAlias = NDArray[np.float32]
Change = Callable[[Image], Image]
Vector = tuple[float, float, float]

GLASS = 243
HAEMATOXYLIN: Vector = (0.65, 0.70, 0.29)
DAB: Vector = (0.27, 0.57, 0.78)


def as_image(values: NDArray[np.floating] | cv2.typing.MatLike) -> Image:
    return np.asarray(np.clip(values + 0.5, 0, 255), np.uint8)


def density_of(rgb: Image) -> Floats:
    """Base 10, against the glass."""
    table = -np.log10(np.maximum(np.arange(256), 1) / GLASS)
    return np.asarray(cv2.LUT(rgb, table.astype(np.float32)), np.float32)


def image_of(density: Floats) -> Image:
    return as_image(GLASS * np.exp(-np.float32(np.log(10)) * density))


def tinted(glass: Vector) -> Change:
    return lambda rgb: as_image(rgb * (np.array(glass, np.float32) / GLASS))


def restained(stain: Vector, strength: float, colour: Vector | None = None) -> Change:
    """Replaces one stain by another colour or strength, and leaves the rest of each pixel."""
    mixing = np.array([HAEMATOXYLIN, DAB, np.cross(HAEMATOXYLIN, DAB)])
    unmixing = np.linalg.inv(mixing)[:, [HAEMATOXYLIN, DAB].index(stain)].astype(np.float32)
    difference = (strength * np.array(colour or stain) - stain).astype(np.float32)

    def change(rgb: Image) -> Image:
        density = density_of(rgb)
        amount = np.maximum(density @ unmixing, 0)
        return image_of(density + amount[..., None] * difference)

    return change


def with_background(amount: float) -> Change:
    """DAB over everything but the bare glass."""

    def change(rgb: Image) -> Image:
        tissue = np.any(rgb != GLASS, axis=2, keepdims=True)
        return image_of(density_of(rgb) + tissue * (amount * np.array(DAB, np.float32)))

    return change


def gamma(power: float) -> Change:
    table = as_image(255 * (np.arange(256) / 255) ** power)
    return lambda rgb: np.asarray(cv2.LUT(rgb, table), np.uint8)


def saturated(factor: float) -> Change:
    matrix = factor * np.eye(3) + (1 - factor) * np.array([[0.299, 0.587, 0.114]] * 3)
    return lambda rgb: np.asarray(cv2.transform(rgb, matrix), np.uint8)


def blurred(sigma: float) -> Change:
    return lambda rgb: np.asarray(cv2.GaussianBlur(rgb, (0, 0), sigma), np.uint8)


def sharpened(sigma: float) -> Change:
    return lambda rgb: np.asarray(cv2.addWeighted(rgb, 2, blurred(sigma)(rgb), -1, 0), np.uint8)


def resampled(scale: float) -> Change:
    how = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    return lambda rgb: np.asarray(
        cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=how), np.uint8
    )


def compressed(quality: int) -> Change:
    """JPEG 4:2:0."""

    def change(rgb: Image) -> Image:
        _, jpeg = cv2.imencode(".jpg", rgb[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, quality])
        return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB), np.uint8)

    return change


def in_turn(first: Change, second: Change) -> Change:
    return lambda rgb: second(first(rgb))
