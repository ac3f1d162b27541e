// a * b mod M by doubling and adding.
module doubler #(parameter N = 8, parameter [N-1:0] M = 3) (
    input clk, rst,
    input [N-1:0] i_data, input i_valid, output i_ready,
    output [N-1:0] o_data, output o_last, o_error, o_valid, input o_ready
);
    reg [N-1:0] a, b, sum;
    reg [15:0] step;  // 0 and 1 load, N steps compute, and the last unloads
    wire [N+1:0] next = {sum, 1'b0} + (b[N-1] ? a : 1'b0);
    wire [N+1:0] once = next >= M ? next - M : next;

    assign i_ready = step < 2;
    assign o_valid = step == N + 2;
    assign {o_data, o_last, o_error} = {sum, 2'b10};

    always @(posedge clk) begin
        if (i_ready) begin
            if (i_valid) {a, b, sum, step} <= {b, i_data, {N{1'b0}}, step + 16'd1};
        end else if (!o_valid) begin
            sum <= once >= M ? once - M : once;
            b <= b << 1;
            step <= step + 1;
        end else if (o_ready) step <= 0;
        if (rst) step <= 0;
    end
endmodule
