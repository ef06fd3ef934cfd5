import { record } from "./record";

record(7 / 2, 7 % -3, -7 % 3, 2 ** 10, 2 ** -1, 1 / 0, 0 / 0, -0, 0 * -1, 1e21, 1e-7, 123456789.123456789, 0xff, 1_000, 2 ** 53 + 1, 1 ** Infinity);
record(5 & 3, 5 | 3, 5 ^ 3, ~5, 1 << 31, -8 >> 1, -8 >>> 28, 1 << 33, 3.9 | 0, -3.9 | 0, ~~"7", (10 << 24) >>> 0, NaN | 0, 2 ** 40 | 5);
record(["", " 12 ", "1e3", "0x1f", "0b11", "0o7", "-0x1", "1_0", "1.", ".5", ".", "+7", "12px", "Infinity", "-Infinity", "inf", "nan", "1e", "\n"].map((text) => Number(text)));
record(Number(null), Number(undefined), Number(true), Number([]), Number(["7"]), Number([1, 2]), Number({}), Number(), +"3" + 1, "6" / "2", "3" - 1, null + 1, true + true, [] + []);
record(parseInt("42px"), parseInt("  -7.9"), parseInt("ff", 16), parseInt("0x1A"), parseInt("101", 2), parseInt("z", 36), parseInt(""), parseInt("9", 8), parseInt("1", 1), parseInt(15.9), Number.parseInt("08"));
record(parseFloat("1.5e2x"), parseFloat(".5."), parseFloat("-"), parseFloat("1e"), parseFloat("Infinityx"), isNaN("x"), Number.isNaN("x"), isFinite("1"), Number.isInteger(2.0), Number.isInteger("2"), Number.isSafeInteger(2 ** 53));
record((255).toString(16), (-5).toString(2), (0).toString(2), (35).toString(36), (1.5).toString(), Number.MAX_SAFE_INTEGER, Number.EPSILON);
record([0.5, 1.5, 2.5, -2.5, 1.005, 0.125, 0.375, -0.0001, 1234.5678, 0, 1e21].map((it) => [it.toFixed(), it.toFixed(2)]), (0.25).toFixed(1), (0.1).toFixed(20));
record([0.5, 1.5, -0.5, -1.5, 2.4, -2.6, 0.49999999999999994].map((it) => [Math.round(it), Math.floor(it), Math.ceil(it), Math.trunc(it), Math.sign(it), Math.abs(it)]));
record(Math.max(), Math.min(1, "0"), Math.max(1, NaN), Math.max(...[3, 9]), Math.min(0, -0), Math.pow(2, 0.5), Math.sqrt(16), Math.log2(1024), Math.ceil(Math.log2(6)), Math.log10(1000), Math.log(8) / Math.LN2, Math.imul(0x7fffffff, 31), Math.PI);
record(1 == "1", 0 == "", null == 0, null == undefined, null >= 0, undefined == false, "1" == true, [1] == 1, NaN == NaN, "a" != "a", [2] > 1, [] == false, {} == "[object Object]");
record(!!"", !!"0", !!0, !!NaN, !![], Boolean("false"), 0 || "b", 0 ?? "b", "" && "b", void 0, (1, 2), typeof 1, typeof null, typeof record, typeof undeclared, typeof [], typeof class {});
