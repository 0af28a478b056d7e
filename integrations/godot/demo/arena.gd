class_name Arena
extends Node3D
## The level, and on the server the rules of the match.

signal player_added(player: Player)
signal player_killed(killer: Player, victim: Player)

const BOLT: PackedScene = preload("bolt.tscn")
const PLAYER: PackedScene = preload("player.tscn")
const RESPAWN_SECONDS: float = 5.0
const SPAWN_RADIUS: float = 13.0

var is_open_season: bool = true

var _random := RandomNumberGenerator.new()
var _bolts_fired: int = 0


func host(bots: int, plays_too: bool) -> void:
	_random.seed = 1
	multiplayer.peer_connected.connect(_add_person)
	multiplayer.peer_disconnected.connect(_remove_person)
	for number: int in range(1, bots + 1):
		_add_player("Bot%d" % number, "Bot %d" % number).controls.bot = Bot.new(number)
	if plays_too:
		_add_person(MultiplayerPeer.TARGET_PEER_SERVER)


func _add_person(id: int) -> void:
	_add_player(str(id), "Player %d" % ($Players.get_child_count() + 1))


func _remove_person(id: int) -> void:
	$Players.get_node(str(id)).queue_free()


func _add_player(node_name: String, player_name: String) -> Player:
	var player: Player = PLAYER.instantiate()
	player.name = node_name
	player.player_name = player_name
	player.color = Color.from_hsv($Players.get_child_count() * 0.17, 0.7, 0.95)
	player.position = _pick_spawn_point()
	player.fired.connect(_add_bolt.bind(player))
	player.died.connect(_on_player_died.bind(player))
	$Players.add_child(player)
	player_added.emit(player)
	return player


func _add_bolt(shooter: Player) -> void:
	if not is_open_season:
		return
	var bolt: Bolt = BOLT.instantiate()
	_bolts_fired += 1
	bolt.name = "Bolt%d" % _bolts_fired
	bolt.shooter = shooter
	bolt.transform = shooter.head.global_transform.translated_local(Vector3(0.15, -0.15, -0.3))
	$Bolts.add_child(bolt)


func _pick_spawn_point() -> Vector3:
	return Vector3.FORWARD.rotated(Vector3.UP, _random.randf() * TAU) * SPAWN_RADIUS


func _on_player_died(killer: Player, victim: Player) -> void:
	player_killed.emit(killer, victim)
	var timer: SceneTreeTimer = get_tree().create_timer(RESPAWN_SECONDS, false, true)
	timer.timeout.connect(victim.respawn.bind(_pick_spawn_point()))
