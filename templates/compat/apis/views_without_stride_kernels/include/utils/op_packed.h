// @swap `? x.contiguous() : x;` for `? _PD_Readable(x).contiguous() : x;`
