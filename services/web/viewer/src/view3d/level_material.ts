import { Color, DoubleSide, ShaderMaterial } from "three";

export const SKY_COLOUR = "#1b2233";

const VERTEX_SHADER = /* glsl */ `
  attribute vec4 colour;
  varying vec4 surface;
  varying vec3 place;

  void main() {
    surface = colour;
    place = position;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  }
`;

// A level has no textures here, so three things stand in for them: light that differs with each way
// that a surface can face, a grid of metres, and haze that sets a near wall off from a far one.
const FRAGMENT_SHADER = /* glsl */ `
  uniform vec3 sky;
  uniform vec2 opacityRange;
  varying vec4 surface;
  varying vec3 place;

  const vec3 SUN = vec3(0.42, 0.88, 0.2);
  const float HAZE_METRES = 45.0;
  const float MAX_HAZE = 0.9;

  // Returns 1 on a line of the grid, and fades to 0 where the lines would crowd together.
  float grid(vec3 normal) {
    vec3 metresPerPixel = max(fwidth(place), 1e-5);
    vec3 pixelsToLine = abs(fract(place - 0.5) - 0.5) / metresPerPixel;
    vec3 crossesSurface = step(abs(normal), vec3(0.8));
    vec3 lines = max(1.0 - pixelsToLine, 0.0) * max(1.0 - 5.0 * metresPerPixel, 0.0);
    lines *= crossesSurface;
    return max(lines.x, max(lines.y, lines.z));
  }

  void main() {
    vec3 toEye = cameraPosition - place;
    vec3 normal = normalize(cross(dFdx(place), dFdy(place)));
    float sunlight = 0.5 + 0.5 * dot(normal, SUN);
    float headlight = abs(dot(normal, normalize(toEye)));
    float light = 0.12 + 0.62 * sunlight * sunlight + 0.16 * headlight;
    // Colours are drawn towards grey, so that the teams' stand out, and black still shows its shape.
    vec3 paint = mix(surface.rgb, vec3(0.3, 0.32, 0.37), 0.35);
    vec3 lit = paint * light * (1.0 - 0.35 * grid(normal));
    float haze = MAX_HAZE * (1.0 - exp(-length(toEye) / HAZE_METRES));
    gl_FragColor = vec4(mix(lit, sky, haze), clamp(surface.a, opacityRange.x, opacityRange.y));
    #include <colorspace_fragment>
  }
`;

/** A grate has no texture to cut holes in it, so even one with an alpha of 1 must be faint. */
const TRANSLUCENT_OPACITIES = [0.12, 0.35];

/** For a geometry that is in world space, and has a `colour` attribute. */
export function levelMaterial(isTranslucent: boolean): ShaderMaterial {
  return new ShaderMaterial({
    vertexShader: VERTEX_SHADER,
    fragmentShader: FRAGMENT_SHADER,
    uniforms: {
      sky: { value: new Color(SKY_COLOUR) },
      opacityRange: { value: isTranslucent ? TRANSLUCENT_OPACITIES : [1, 1] },
    },
    side: DoubleSide,
    forceSinglePass: true,
    transparent: isTranslucent,
    depthWrite: !isTranslucent,
  });
}
