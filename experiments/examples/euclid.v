// A binary inverter that stops as soon as it is done, so its time depends on the operands.
module euclid #(parameter N = 64) (
    input clock, reset,
    input [N-1:0] i_data, input i_valid, output i_ready,
    output [N-1:0] o_data, output o_last, o_error, o_valid, input o_ready
);
    localparam TAKE_M = 0, TAKE_X = 1, STEP = 2, GIVE = 3;
    reg [1:0] state = TAKE_M;
    reg [N-1:0] m, a, b, u, v;  // a = u*x and b = v*x modulo m; a, b <= m; u, v < m; b is odd

    wire [N:0] difference = {1'b0, u} - {1'b0, v};
    wire [N:0] even_u = {1'b0, u} + {1'b0, m & {N{u[0]}}};

    assign i_ready = state == TAKE_M || state == TAKE_X;
    assign o_valid = state == GIVE;
    assign o_data = v, o_last = 1, o_error = b != 1;

    always @(posedge clock) begin
        case (state)
            TAKE_M: if (i_valid) begin m <= i_data; b <= i_data; state <= TAKE_X; end
            TAKE_X: if (i_valid) begin a <= i_data; u <= 1; v <= 0; state <= STEP; end
            STEP:
                if (a == 0) state <= GIVE;
                else if (!a[0]) begin a <= a >> 1; u <= even_u[N:1]; end
                else if (a < b) {a, b, u, v} <= {b, a, v, u};
                else begin a <= a - b; u <= difference[N-1:0] + (m & {N{difference[N]}}); end
            GIVE: if (o_ready) state <= TAKE_M;
        endcase
        if (reset) state <= TAKE_M;
    end
endmodule
