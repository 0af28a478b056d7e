extends RefCounted
## Sets one synchronizer's recorded properties on the replay's node, as the network would on a
## client's.

const Blend := preload("blend.gd")
const Nodes := preload("../common/nodes.gd")
const Property := preload("../common/property.gd")

## The node's entity.
var node_entity: int
## From the node to the synchronizer. It is empty for a node that is in the group.
var path: String
var places_root: bool = false

var _reader: ReelNativeReader
var _entity: int
var _component: String
var _root_id: int = 0
var _synchronizer: MultiplayerSynchronizer
## Set on every frame, blended.
var _continuous: Array[Binding] = []
## Set when they change.
var _discrete: Array[Binding] = []
## Set only as the node spawns, and after a jump.
var _initial: Array[Binding] = []


class Binding:
	## What a property reads as if the recording does not have it.
	static var missing := RefCounted.new()

	var property: Property
	var holder: Node
	var number: int
	var kind: Blend.Kind
	var last: Variant = missing

	func apply(value: Variant) -> void:
		if not is_same(value, missing) and is_instance_valid(holder):
			holder.set_indexed(property.value_path, value)


## [param component] is the one of the entity's that has the properties.
func _init(reader: ReelNativeReader, entity: int, component: String) -> void:
	_reader = reader
	_entity = entity
	_component = component


## Sets the spawn state when Godot does: once the synchronizer has entered the tree, and before the
## node is ready.
func prepare_spawn(root: Node, tick: int) -> void:
	var synchronizer: Node = Nodes.follow_lasting_path(root, path)
	if path.is_empty():
		_apply_spawn_state(root, tick)
	elif synchronizer != null:
		synchronizer.tree_entered.connect(_apply_spawn_state.bind(root, tick), CONNECT_ONE_SHOT)


## Sets all of the properties, on a node that is in the tree.
func start(root: Node, tick: int) -> void:
	_bind(root)
	apply_initial(tick)
	apply_discrete(tick)
	apply_continuous(tick, 0.0)


func apply_initial(tick: int) -> void:
	for binding: Binding in _initial:
		_apply_if_changed(binding, tick)


func apply_discrete(tick: int) -> void:
	var has_changed: bool = false
	for binding: Binding in _discrete:
		if _apply_if_changed(binding, tick):
			has_changed = true
	if has_changed and is_instance_valid(_synchronizer):
		_synchronizer.delta_synchronized.emit()


## [param weight] is how far it is from [param tick] to the next.
func apply_continuous(tick: int, weight: float) -> void:
	for binding: Binding in _continuous:
		var value: Variant = _reader.read(tick, _entity, binding.number, Binding.missing)
		if weight > 0:
			var next: Variant = _reader.read(tick + 1, _entity, binding.number, Binding.missing)
			value = Blend.between(value, next, weight, binding.kind)
		binding.apply(value)
	if not _continuous.is_empty() and is_instance_valid(_synchronizer):
		_synchronizer.synchronized.emit()


func _bind(root: Node) -> void:
	if root.get_instance_id() == _root_id:
		return
	_root_id = root.get_instance_id()
	_continuous.clear()
	_discrete.clear()
	_initial.clear()
	var properties: Array[Property] = []
	if path.is_empty():
		properties = Property.of_grouped_node(root)
	else:
		_synchronizer = Nodes.follow_lasting_path(root, path) as MultiplayerSynchronizer
	# A path with enough ".." in it would lead to the live game.
	if is_instance_valid(_synchronizer) and Nodes.get_root_of(_synchronizer) == root:
		properties = Property.of_synchronizer(_synchronizer)

	places_root = Property.any_places_root(properties)
	for property: Property in properties:
		var binding := Binding.new()
		binding.property = property
		binding.holder = root.get_node_or_null(property.node_path)
		binding.number = _reader.find_property(_component, property.name)
		binding.kind = Blend.get_kind(property.name)
		var is_always_sent: bool = property.mode == SceneReplicationConfig.REPLICATION_MODE_ALWAYS
		# A client would move a bullet by itself from where it spawned, but not in slow motion.
		if is_always_sent or property.places_root():
			_continuous.append(binding)
		elif property.mode == SceneReplicationConfig.REPLICATION_MODE_ON_CHANGE:
			_discrete.append(binding)
		else:
			_initial.append(binding)


func _apply_spawn_state(root: Node, tick: int) -> void:
	_bind(root)
	for binding: Binding in _continuous + _discrete + _initial:
		if binding.property.is_sent_at_spawn:
			_apply_if_changed(binding, tick)


func _apply_if_changed(binding: Binding, tick: int) -> bool:
	var value: Variant = _reader.read(tick, _entity, binding.number, Binding.missing)
	if typeof(value) == typeof(binding.last) and value == binding.last:
		return false
	# It is read twice so that the game gets a container of its own, which it may change.
	binding.last = _reader.read(tick, _entity, binding.number, Binding.missing)
	binding.apply(value)
	return true
