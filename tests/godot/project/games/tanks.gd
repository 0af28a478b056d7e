extends Node2D
## A 2D game, whose tanks come from a spawn function.

## Tanks to spawn in the very function that sets the spawn function, as a host does its own.
var first_tanks = []
var effects = []
var spawned = []
var despawned = []


func _ready():
	Score.world = self
	$Spawner.spawn_function = _make_tank
	$Spawner.spawned.connect(func(node): spawned.append(str(node.name)))
	$Spawner.despawned.connect(func(node): despawned.append(str(node.name)))
	for data in first_tanks:
		$Spawner.spawn(data)


func add_tank(tank_name, at):
	return $Spawner.spawn({name = str(tank_name), at = at})


func tank(tank_name):
	return $Tanks.get_node_or_null(str(tank_name))


@rpc("call_local")
func explode(at):
	effects.append(at)


func not_an_rpc():
	effects.append("not an RPC")


func _build_by_hand():
	var node = Node2D.new()
	var synchronizer = MultiplayerSynchronizer.new()
	synchronizer.replication_config = SceneReplicationConfig.new()
	synchronizer.replication_config.add_property(".:modulate")
	node.add_child(synchronizer)
	return node


func _make_tank(data):
	if is_same(data, "built by hand"):
		return _build_by_hand()
	var made = load("res://games/tank.tscn").instantiate()
	made.data = data
	if data is Dictionary:
		made.name = data.name
		made.position = data.at
	return made
