import { type Camera, Vector3 } from "three";

import { h, setShown, setText, withTint } from "../dom.js";
import type { Size } from "../overview/camera.js";
import { distance, middleOf, raised, type Vector } from "../space/vector.js";
import { Pool } from "./pool.js";
import { OBJECTIVE_COLOUR, OBJECTIVE_METRES, objectiveCentre } from "./props.js";
import type { Player, Prop } from "./scene3d.js";

const MAX_TAGS = 64;

interface Tag {
  readonly text: string;
  readonly colour: string;
  /** The tag stands on this point. */
  readonly anchor: Vector;
  /** It is shown if any of these is in sight. */
  readonly probes: readonly Vector[];
}

/** The names of players and objectives. They are text over the canvas, so they stay sharp. */
export class NameTags {
  readonly element = h("div", { className: "tags" });
  readonly #pool = new Pool(() => this.element.appendChild(h("bdi")), setShown);

  /** A name is shown only for what `isInSight`, so that it never gives away a hidden player. */
  show(
    subjects: { readonly players: readonly Player[]; readonly props: readonly Prop[] },
    camera: Camera,
    { width, height }: Size,
    isInSight: (point: Vector) => boolean,
  ): void {
    const living = subjects.players.filter(({ dead }) => !dead);
    const objectives = subjects.props.filter(({ actor }) => actor.objective);
    const metresTo = ({ anchor }: Tag) => distance(anchor, camera.position);
    const tags = [...living.map(playerTag), ...objectives.map(objectiveTag)]
      .map((tag) => ({ ...tag, at: new Vector3().copy(tag.anchor).project(camera) }))
      .filter(({ at }) => Math.max(Math.abs(at.x), Math.abs(at.y), Math.abs(at.z)) <= 1)
      .sort((a, b) => metresTo(a) - metresTo(b))
      .slice(0, MAX_TAGS)
      .filter(({ probes }) => probes.some(isInSight));
    // The nearest come last, and so are on top.
    this.#pool.assign(tags.reverse(), (element, { text, colour, at }) => {
      setText(withTint(element, colour), text);
      const x = Math.round(((1 + at.x) * width) / 2);
      const y = Math.round(((1 - at.y) * height) / 2);
      element.style.translate = `${x}px ${y}px`;
    });
  }
}

function playerTag({ name, colour, actor, box, eye }: Player): Tag {
  const middle = middleOf(box);
  const text = actor.objective ? `${name} ◆ ${actor.objective}` : name;
  return { text, colour, anchor: { ...middle, y: box.max.y }, probes: [eye, middle] };
}

function objectiveTag(prop: Prop): Tag {
  const centre = objectiveCentre(prop);
  return {
    text: prop.actor.objective,
    colour: prop.colour ?? OBJECTIVE_COLOUR,
    anchor: raised(centre, OBJECTIVE_METRES),
    probes: [centre],
  };
}
