extends RefCounted
## What the recorder knows of a node that has an entity in the match.

var node: Node
var entity: int
var born_tick: int
## Whether it came with a scene, and was not added by a script.
var is_in_scene: bool
## The node whose position stands for it. It is null for a level, a player's arm, and anything else
## that has no place of its own in the world.
var anchor: Node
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
