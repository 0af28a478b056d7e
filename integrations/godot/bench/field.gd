extends Node3D
## A square of 80 m, with 25 pillars.


func _ready() -> void:
	var shape := BoxShape3D.new()
	shape.size = Vector3(3, 4, 3)
	for x: int in range(-32, 33, 16):
		for z: int in range(-32, 33, 16):
			var pillar := StaticBody3D.new()
			var collision := CollisionShape3D.new()
			collision.shape = shape
			pillar.position = Vector3(x, 2, z)
			pillar.add_child(collision)
			add_child(pillar)
