"""python in_panda3d.py CASE SIZE. The cases are those of in_otolith.py."""

import itertools
import os
import sys

import panda3d.core as p3
from shared import RANDOM, colors, places, prose, workload
from with_panda3d import attach, make_geom, open_stereo_buffer

p3.load_prc_file_data("", "coordinate-system yup-right\nsync-video 0\ntransform-cache 0")
GEOM, AHEAD = make_geom(0), (0, 0, -3)


def add(parent, place):
    node = attach(parent, GEOM)
    node.set_pos(*place)
    return node


def scattered(root, count):
    return [add(root, place) for place in places(count)[0]]


def material(color):
    made = p3.Material()
    made.set_diffuse((*color, 1))
    return made


def chain(root, count):
    top = node = add(root, AHEAD)
    for _ in range(count):
        node = add(node, (0, 0.001, 0))
    return lambda phase: top.set_h(top.get_h() + 1)


def tree(root, count):
    nodes = [add(root, AHEAD)]
    for index in range(1, count):
        nodes.append(add(nodes[(index - 1) // 2], (0, 0.1, 0)))

    def update(phase):
        for node in nodes:
            node.set_h(node.get_h() + 1)

    return update


def materials(root, count):
    for node, color in zip(scattered(root, count), colors(count)[0], strict=True):
        node.set_material(material(color))
    return lambda phase: None


def recolor(root, count):
    nodes, palettes = scattered(root, count), colors(count)

    def update(phase):
        for node, (red, green, blue) in zip(nodes, palettes[phase], strict=False):
            node.set_color(red, green, blue, 1)

    return update


def blink(root, count):
    nodes = scattered(root, count)

    def update(phase):
        change = p3.NodePath.show if phase % 2 else p3.NodePath.hide
        for node in nodes:
            change(node)

    return update


def locate(root, count):
    parent = root.attach_new_node("group")
    parent.set_h(1)
    nodes = scattered(parent, count)
    return lambda phase: [node.get_pos(root) for node in nodes]


def see_through(root, count):
    root.set_transparency(True)
    root.set_alpha_scale(0.5)
    nodes, path = scattered(root, count), places(count)

    def update(phase):
        for node, (x, y, z) in zip(nodes, path[phase], strict=False):
            node.set_pos(x, y, z)

    return update


def churn(root, count):
    nodes, path, palettes = scattered(root, count), places(count), colors(count)

    def update(phase):
        for node in nodes:
            node.remove_node()
        nodes[:] = [add(root, place) for place in path[phase]]
        for node, (red, green, blue) in zip(nodes, palettes[phase], strict=False):
            node.set_color(red, green, blue, 1)

    return update


def new_material(root, count):
    materials(root, count)
    node = add(root, AHEAD)
    return lambda phase: node.set_material(material(RANDOM.random(3).tolist()))


def text_node(root):
    text = p3.TextNode("text")
    path = root.attach_new_node(text)
    path.set_pos(*AHEAD)
    path.set_scale(0.05)
    return text


def labels(root, count):
    texts, numbers = [text_node(root) for _ in range(count)], itertools.count()

    def update(phase):
        for text in texts:
            text.text = f"Score: {next(numbers)}"

    return update


def page(root, count):
    text, versions = text_node(root), prose(count)
    text.wordwrap = 40
    return lambda phase: text.set_text(versions[phase])


if __name__ == "__main__":
    scene = p3.NodePath("root")
    scene.set_light(scene.attach_new_node(p3.DirectionalLight("sun")))
    update = globals()[sys.argv[1]](scene.attach_new_node("things"), int(sys.argv[2]))
    engine, _ = open_stereo_buffer(scene)

    def render():
        engine.render_frame()
        p3.TransformState.garbage_collect()
        p3.RenderState.garbage_collect()

    workload.measure(update, render, None)
    os._exit(0)  # taking down a long chain overflows its stack
