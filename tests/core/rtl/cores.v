// Finds an inverse by trying each value, from a `go` on, and never ends if there is none.
module search #(parameter N = 5) (
    input clk, arst, go, input [N-1:0] m, x, output reg [N-1:0] guess, output reg busy, output found
);
    reg [N-1:0] product;
    wire [N:0] sum = product + x;
    assign found = busy && product == 1;
    always @(posedge clk or posedge arst)
        if (arst) busy <= 0;
        else busy <= go || busy && !found;
    always @(posedge clk)
        if (go) {guess, product} <= {{N-1{1'b0}}, 1'b1, x};
        else if (busy && !found) {guess, product} <= {guess + 1'b1, sum >= m ? sum[N-1:0] - m : sum[N-1:0]};
endmodule

// `idle` is a level that falls two cycles late. After a reset the core is deaf until `awake`.
module late (input clk, rst_n, start, enable, input [4:0] m, x, output [4:0] inverse, output idle, awake);
    reg [3:0] waking;
    reg go;
    wire busy;
    assign awake = waking[3], idle = !busy;
    always @(posedge clk) {waking, go} <= rst_n ? {waking + !awake, start && awake && enable} : 0;
    search core(clk, !rst_n, go, m, x, inverse, busy, );
endmodule

// It has no reset, and `go` restarts it at any time.
module unreset (input clk, start, input [4:0] m, x, output [4:0] inverse, output done);
    search core(clk, 1'b0, start, m, x, inverse, , done);
endmodule

// It computes while `work` is high, and is held in asynchronous reset otherwise.
module held (input clk, work, input [4:0] m, x, output [4:0] inverse, output done);
    reg begun;
    always @(posedge clk or negedge work) if (!work) begun <= 0; else begun <= 1;
    search core(clk, !work, !begun, m, x, inverse, , done);
endmodule

// Valid and ready on both sides, and a result in the very cycle of the operands.
module at_once (input clk, rst, in_valid, out_ready, input [4:0] m, a, b,
                output [4:0] product, output in_ready, out_valid);
    wire [9:0] wide = a * b;
    assign product = wide % m, in_ready = out_ready, out_valid = in_valid;
endmodule

// A count, and several words to an operand.
module squarer (input clk, rst, start, input [4:0] m, x, input [31:0] t, output reg [4:0] result, output done);
    reg [31:0] left;
    wire [9:0] square = result * result;
    reg busy;
    assign done = busy && left == 0;
    always @(posedge clk) begin
        busy <= !rst && (start || busy && !done);
        result <= start ? x : square % m;
        left <= start ? t : left - 1;
    end
endmodule

// Three results, two of them signed: the coefficients of 1 = a * ba + b * bb for b = a + 1 only.
module neighbours (input clk, rst, start, input [4:0] a, b, output [4:0] gcd, output [7:0] ba, bb,
                   output reg done, output error);
    assign gcd = b - a, ba = -1, bb = 1, error = 0;
    always @(posedge clk) done <= start;
endmodule

// Streams with neither `last` nor `error`.
module bare (input clk, rst_n, i_valid, o_ready, input [4:0] i_data, output i_ready, o_valid, output [4:0] o_data);
    reg [1:0] state;
    reg [4:0] m, x;
    wire busy;
    assign i_ready = state < 2, o_valid = state == 3 && !busy;
    always @(posedge clk) begin
        if (i_valid && i_ready) {m, x} <= {x, i_data};
        state <= rst_n ? state + (i_ready ? i_valid : state == 2 || o_valid && o_ready) : 0;
    end
    search core(clk, !rst_n, state == 2, m, x, o_data, busy, );
endmodule

// `done` is set asynchronously by a register: it is seen in the same cycle as that register.
module sudden (input clk, rst, start, input [4:0] m, a, b, output [4:0] product, output reg done);
    reg go;
    wire [9:0] wide = a * b;
    assign product = wide % m;
    always @(posedge clk) go <= start && !rst;
    always @(posedge clk or posedge go) if (go) done <= 1; else done <= 0;
endmodule
