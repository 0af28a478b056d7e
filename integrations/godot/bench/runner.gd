extends CharacterBody3D
## Runs in a circle.

@export var health: int = 100


func _ready() -> void:
	set_physics_process(multiplayer.is_server())


func _physics_process(delta: float) -> void:
	rotation.y = wrapf(rotation.y + delta, -PI, PI)
	position -= basis.z * 5 * delta
