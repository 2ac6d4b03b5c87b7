/** An off-screen framebuffer with the float depth that reversed depth needs, which a canvas lacks. */

export class Target {
    width = 0;
    height = 0;
    #gl;
    #samples;
    #attachments;

    /**
     * @param {WebGL2RenderingContext} gl
     * @param {number} colorFormat
     * @param {number} samples 0 for no antialiasing
     */
    constructor(gl, colorFormat, samples) {
        this.#gl = gl;
        this.#samples = samples;
        this.framebuffer = gl.createFramebuffer();
        this.#attachments = [
            { point: gl.COLOR_ATTACHMENT0, format: colorFormat, buffer: gl.createRenderbuffer() },
            { point: gl.DEPTH_ATTACHMENT, format: gl.DEPTH_COMPONENT32F, buffer: gl.createRenderbuffer() },
        ];
    }

    /**
     * Makes it the place to draw to and read from, and clears its depth.
     * @param {number} width
     * @param {number} height
     */
    begin(width, height) {
        const gl = this.#gl;
        gl.bindFramebuffer(gl.FRAMEBUFFER, this.framebuffer);
        if (width !== this.width || height !== this.height) {
            for (const { point, format, buffer } of this.#attachments) {
                gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
                gl.renderbufferStorageMultisample(gl.RENDERBUFFER, this.#samples, format, width, height);
                gl.framebufferRenderbuffer(gl.FRAMEBUFFER, point, gl.RENDERBUFFER, buffer);
            }
            this.width = width;
            this.height = height;
        }
        gl.viewport(0, 0, width, height);
        gl.clearBufferfv(gl.DEPTH, 0, [0]);
    }

    /**
     * Resolves what was drawn since `begin`.
     * @param {WebGLFramebuffer | null} framebuffer Null is the canvas.
     * @param {number} buffer The bit for colour or for depth.
     */
    copyTo(framebuffer, buffer) {
        const { width, height } = this;
        const gl = this.#gl;
        gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, framebuffer);
        gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, buffer, gl.NEAREST);
    }
}
