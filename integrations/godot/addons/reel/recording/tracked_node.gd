extends RefCounted
## What the recorder knows of a node that has an entity in the match.

var node: Node
var entity: int
var born_tick: int
## Whether it came with a scene, and was not added by a script.
var is_in_scene: bool
## Whether it has a place of its own in the world. A level has none, and nor has a player's arm.
var has_pose: bool = false
## Whether it is a player, a body, or part of one.
var is_solid: bool = false

## Its player's id, or nothing.
var player: String = ""
## The peer who plays it, or 0.
var peer: int = 0

## The players who see each of its synchronizers, by their instance ids. Null means everyone.
var audiences: Dictionary[int, Variant] = {}
## Those of them that say where it is.
var placing_audiences: Dictionary[int, Variant] = {}
