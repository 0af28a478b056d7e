extends RefCounted
## One property that is recorded. The recorder and the replay both list them from the game's own
## scenes, so a recording can set nothing that the game does not replicate.

const Property := preload("property.gd")

## Nodes in this group are recorded although they have no synchronizer.
const GROUP: StringName = &"reel"

const _PLACEMENTS: Array[StringName] = [
	&"position", &"global_position", &"transform", &"global_transform"
]
const _EXPORTED: int = PROPERTY_USAGE_SCRIPT_VARIABLE | PROPERTY_USAGE_STORAGE
const _REFERENCES: Array[int] = [TYPE_OBJECT, TYPE_RID, TYPE_CALLABLE, TYPE_SIGNAL]

## Its name in the match, such as [code]position[/code] or [code]Head:rotation:x[/code].
var name: String
## From the synchronizer's root to the node that has the property.
var node_path: NodePath
## From that node to the value.
var value_path: NodePath
var mode: SceneReplicationConfig.ReplicationMode
var is_sent_at_spawn: bool


func _init(
	path: NodePath, replication_mode: SceneReplicationConfig.ReplicationMode, at_spawn: bool
) -> void:
	var names: String = path.get_concatenated_names() if path.get_name_count() > 0 else &"."
	var subnames: String = path.get_concatenated_subnames()
	name = subnames if names == "." else "%s:%s" % [names, subnames]
	node_path = names
	value_path = ":" + subnames
	mode = replication_mode
	is_sent_at_spawn = at_spawn


static func of_synchronizer(synchronizer: MultiplayerSynchronizer) -> Array[Property]:
	var properties: Array[Property] = []
	var config: SceneReplicationConfig = synchronizer.replication_config
	if config == null:
		return properties
	for path: NodePath in config.get_properties():
		var property := Property.new(
			path, config.property_get_replication_mode(path), config.property_get_spawn(path)
		)
		if property.is_sent_at_spawn or property.mode != config.REPLICATION_MODE_NEVER:
			properties.append(property)
	return properties


## A node in [constant GROUP] has its transform, its visibility and its exported variables recorded.
static func of_grouped_node(node: Node) -> Array[Property]:
	var properties: Array[Property] = []
	if node is Node2D or node is Node3D:
		var rotation: String = "rotation" if node is Node2D else "quaternion"
		for part: String in ["position", rotation, "scale"]:
			properties.append(
				Property.new(":" + part, SceneReplicationConfig.REPLICATION_MODE_ALWAYS, true)
			)

	var changing: Array[String] = []
	if node is CanvasItem or node is Node3D:
		changing.append("visible")
	for variable: Dictionary in node.get_property_list():
		if variable.usage & _EXPORTED == _EXPORTED and variable.type not in _REFERENCES:
			changing.append(variable.name)
	for variable: String in changing:
		properties.append(
			Property.new(":" + variable, SceneReplicationConfig.REPLICATION_MODE_ON_CHANGE, false)
		)
	return properties


## Whether the synchronizer says where its root is.
static func is_root_placed_by(synchronizer: MultiplayerSynchronizer) -> bool:
	return any_places_root(of_synchronizer(synchronizer))


static func any_places_root(properties: Array[Property]) -> bool:
	return properties.any(func(property: Property) -> bool: return property.places_root())


## Whether it says where its node is.
func is_placement() -> bool:
	return value_path.get_subname_count() > 0 and value_path.get_subname(0) in _PLACEMENTS


func places_root() -> bool:
	return node_path == ^"." and is_placement()


## The names in [member value_path].
func get_steps() -> Array[StringName]:
	var steps: Array[StringName] = []
	for index: int in value_path.get_subname_count():
		steps.append(value_path.get_subname(index))
	return steps
