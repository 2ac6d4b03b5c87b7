/** Fetches the shader files, and links them into programs. */

const FILES = /** @type {const} */ ([
    'surface.vert',
    'surface.frag',
    'distance.frag',
    'occlusion.frag',
    'sky.vert',
    'sky.frag',
]);

/** @typedef {Record<typeof FILES[number], string>} Sources */

/** @returns {Promise<Sources>} */
export async function fetchShaders() {
    const entries = FILES.map(async (name) => {
        const response = await fetch(`shaders/${name}`);
        if (!response.ok) throw new Error(`shaders/${name} gave status ${response.status}`);
        return [name, await response.text()];
    });
    return Object.fromEntries(await Promise.all(entries));
}

export class Program {
    #gl;
    #program;
    /** @type {Map<string, WebGLUniformLocation | null>} */
    #locations = new Map();

    /** @param {WebGL2RenderingContext} gl @param {string} vertexSource @param {string} fragmentSource */
    constructor(gl, vertexSource, fragmentSource) {
        this.#gl = gl;
        this.#program = gl.createProgram();
        const shaders = [
            this.#attach(gl.VERTEX_SHADER, vertexSource),
            this.#attach(gl.FRAGMENT_SHADER, fragmentSource),
        ];
        gl.linkProgram(this.#program);
        if (!gl.getProgramParameter(this.#program, gl.LINK_STATUS)) {
            const logs = [
                ...shaders.map((shader) => gl.getShaderInfoLog(shader)),
                gl.getProgramInfoLog(this.#program),
            ];
            throw new Error(`a shader does not compile: ${logs.join(' ').trim()}`);
        }
    }

    /**
     * Makes the program current and sets uniforms, passing over those that it lacks.
     * @param {Record<string, number | number[]>} floats Floats, vec3s, mat3s, mat4s and longer arrays of vec4s.
     * @param {Record<string, number>} [integers] Ints and samplers.
     */
    use(floats, integers = {}) {
        const gl = this.#gl;
        gl.useProgram(this.#program);
        for (const [name, value] of Object.entries(integers)) gl.uniform1i(this.#locate(name), value);
        for (const [name, value] of Object.entries(floats)) {
            const location = this.#locate(name);
            if (typeof value === 'number') gl.uniform1f(location, value);
            else if (value.length === 3) gl.uniform3fv(location, value);
            else if (value.length === 9) gl.uniformMatrix3fv(location, false, value);
            else if (value.length === 16) gl.uniformMatrix4fv(location, false, value);
            else gl.uniform4fv(location, value);
        }
    }

    /** @param {number} type @param {string} source */
    #attach(type, source) {
        const shader = /** @type {WebGLShader} */ (this.#gl.createShader(type));
        this.#gl.shaderSource(shader, source);
        this.#gl.compileShader(shader);
        this.#gl.attachShader(this.#program, shader);
        return shader;
    }

    /** @param {string} name */
    #locate(name) {
        if (!this.#locations.has(name))
            this.#locations.set(name, this.#gl.getUniformLocation(this.#program, name));
        return this.#locations.get(name) ?? null;
    }
}
