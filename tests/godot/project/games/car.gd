extends Node3D
## It has no synchronizer, as in a game for one player.

@export var gear = 1
@export var paint: Material

var fuel = 100


func _ready():
	add_to_group("reel")
