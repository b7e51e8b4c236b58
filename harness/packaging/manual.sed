# help2man would run the examples together as prose, and indent the headings among the options.
/^\.SH EXAMPLES/,/^\.PP/ {
    /^\.[IH]P/d
    s/^\.SH EXAMPLES/&\n.nf/
    s/^\.PP/.fi\n&/
    s/^\\-/    &/
}
s/^\.IP$/.PP/
s/^Exit status: /.SH "EXIT STATUS"\n/
