// A binary inverter that takes a fixed number of cycles from `start` to a pulse on `done`.
package start_done_pkg;
    typedef enum logic [1:0] {IDLE, BUSY, FINISHED} state_t;
endpackage

module start_done import start_done_pkg::*; #(parameter int WIDTH = 64) (
    input  logic clk, rst_n, start,
    input  logic [WIDTH-1:0] modulus, value,  // they hold until `done`
    output logic [WIDTH-1:0] result,
    output logic done, exists
);
    localparam int STEPS = 2 * WIDTH - 1;  // each takes a bit off a or b, and b keeps at least one

    state_t state;
    logic [$clog2(STEPS)-1:0] step;
    logic [WIDTH-1:0] a, b, u, v;  // a = u*value and b = v*value; a, b <= modulus; u, v < modulus; b is odd
    logic [WIDTH-1:0] high, low, u_high, u_low, reduced;
    logic [WIDTH:0] difference, even;

    assign {high, low, u_high, u_low} = a[0] && a < b ? {b, a, v, u} : {a, b, u, v};
    assign difference = {1'b0, u_high} - (a[0] ? u_low : '0);
    assign reduced = difference[WIDTH-1:0] + (difference[WIDTH] ? modulus : '0);
    assign even = {1'b0, reduced} + (reduced[0] ? modulus : '0);
    assign result = v, exists = b == 1, done = state == FINISHED;

    always_ff @(posedge clk or negedge rst_n)
        if (!rst_n) state <= IDLE;
        else if (state == BUSY) state <= step == STEPS - 1 ? FINISHED : BUSY;
        else state <= start ? BUSY : IDLE;

    always_ff @(posedge clk)
        if (state == BUSY) begin
            a <= (high - (a[0] ? low : '0)) >> 1;
            {b, u, v} <= {low, even[WIDTH:1], u_low};
            step <= step + 1'b1;
        end else if (start) begin
            {a, b, u, v} <= {value, modulus, WIDTH'(1), WIDTH'(0)};
            step <= '0;
        end
endmodule
