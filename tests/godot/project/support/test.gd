extends Node
## What the tests share. A server and its clients are branches of one tree, each with a world and a
## MultiplayerAPI of its own, and they talk over ENet.

const PATIENCE_MSEC = 20_000

var messages
## The server's copy of the game, its recorder, and a replay beside them.
var game
var recorder
var replay

var url = OS.get_environment("TEST_SERVICE")
var admin_token = OS.get_environment("TEST_ADMIN_TOKEN")

var _has_given_up = false
var _branches = []
var _scene = ""
var _server_peer


func expect(condition, what = "the condition"):
	if not condition:
		push_error("Expected %s." % what)


func expect_equal(actual, expected):
	var is_same_type = typeof(actual) == typeof(expected)
	expect(is_same_type and actual == expected, "%s, but got %s" % [var_to_str(expected), var_to_str(actual)])


func expect_near(actual, expected):
	var is_near = is_equal_approx(actual, expected) if actual is float else actual.is_equal_approx(expected)
	expect(is_near, "about %s, but got %s" % [expected, actual])


## Expects exactly these errors or warnings since the last call, each of which holds its text.
func expect_messages(texts):
	var lines = messages.take()
	expect_equal(lines.size(), texts.size())
	for index in mini(lines.size(), texts.size()):
		expect(texts[index] in lines[index], '"%s" in "%s"' % [texts[index], lines[index]])


## Returns before the game's scripts run on the tick that is `count` later.
func ticks(count):
	for tick in count:
		await get_tree().physics_frame


func until(condition):
	var deadline = Time.get_ticks_msec() + PATIENCE_MSEC
	while not condition.call():
		if _has_given_up or Time.get_ticks_msec() > deadline:
			_has_given_up = true
			push_error("The condition never came true.")
			return
		OS.delay_usec(200)  # The other threads need some of the processor.
		await ticks(1)


## Starts a game that records to a file. It returns as tick 0 begins.
func start_alone(scene = "res://games/tanks.tscn", set_up = func(_game): pass):
	await ticks(1)
	game = load(scene).instantiate()
	set_up.call(game)
	add_child(game)
	_add_recorder_and_replay()


## Starts a server that records to the service.
func start_server(scene = "res://games/tanks.tscn", adds_reel = true):
	await ticks(1)
	_scene = scene
	_server_peer = ENetMultiplayerPeer.new()
	_server_peer.set_bind_ip("127.0.0.1")
	_server_peer.create_server(0)
	game = _add_branch(_server_peer)
	if adds_reel:
		_add_recorder_and_replay()
		recorder.service_url = url
		recorder.kill_cam_seconds_before = 1
		recorder.kill_cam_seconds_after = 0.25


## Returns a client's copy of the game, once it has joined.
func join(adds_reel = true):
	var peer = ENetMultiplayerPeer.new()
	peer.create_client("127.0.0.1", _server_peer.host.get_local_port())
	var client = _add_branch(peer)
	if adds_reel:
		var its_replay = ReelReplay.new()
		its_replay.name = "Replay"
		its_replay.close_at_end = false
		client.add_child(its_replay)
	await until(func(): return peer.get_unique_id() in game.multiplayer.get_peers())
	return client


func id_of(client):
	return client.multiplayer.get_unique_id()


func stop_recording():
	await ticks(1)
	recorder.stop()
	await recorder.stopped


## Ends the recording, and plays it, paused on a tick. It returns the replay's world.
func replay_at(tick):
	if recorder.is_recording():
		await stop_recording()
	if not replay.is_playing():
		replay.play()
	replay.paused = true
	replay.seek(tick)
	await until(func(): return replay.is_playing() and replay.get_tick() == tick and replay.is_caught_up())
	return replay.get_world()


func play_to_end(player = replay):
	var ends = []
	player.finished.connect(ends.append.bind(true), CONNECT_ONE_SHOT)
	player.paused = false
	await until(func(): return not ends.is_empty())


## Plays a kill cam to its end, and returns what `look` makes of its world on each frame, by tick.
func watch(player, look):
	var seen = {}
	await until(player.is_playing)
	var ends = []
	player.finished.connect(ends.append.bind(true), CONNECT_ONE_SHOT)
	await until(
		func():
			if player.is_caught_up():
				seen[roundi(player.get_tick())] = look.call(player.get_world())
			return not ends.is_empty()
	)
	return seen


func tear_down():
	_has_given_up = false
	if is_instance_valid(recorder) and recorder.is_recording():
		await stop_recording()
		await ticks(1)
	for child in get_children():
		child.free()
	for path in _branches:
		get_tree().get_multiplayer(path).multiplayer_peer.close()
		get_tree().set_multiplayer(null, path)
	await until(func(): return get_tree().root.find_children("ReelStage*", "", false, false).is_empty())


func _add_recorder_and_replay():
	recorder = ReelRecorder.new()
	game.add_child(recorder)
	replay = ReelReplay.new()
	replay.close_at_end = false
	game.add_child(replay)


func _add_branch(peer):
	var branch = SubViewport.new()
	branch.name = "Peer%d" % _branches.size()
	branch.own_world_3d = true
	add_child(branch)
	_branches.append(branch.get_path())
	get_tree().set_multiplayer(SceneMultiplayer.new(), branch.get_path())
	branch.multiplayer.multiplayer_peer = peer
	var copy = load(_scene).instantiate()
	branch.add_child(copy)
	return copy
