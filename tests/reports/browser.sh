#!/bin/bash
# The page in headless Chromium, at the widths of a desktop and a phone.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/library.sh"

# inspect PAGE WIDTH: loads it in a frame of that width, and has `out` say what the browser saw.
# The figures are also loaded as files, which works only for well-formed XML.
# No name resolves, and the proxy setting is ignored, so the browser can reach nothing but files.
inspect() {
    cat >frame.html <<END
<!DOCTYPE html>
<body onload="
  const page = frames[0].document, all = what => [...page.querySelectorAll(what)];
  document.body.textContent = 'SEEN ' + JSON.stringify({
    figures: all('figure').length,
    drawn: all('figure svg').filter(svg => svg.getBoundingClientRect().height > 50 &&
                                           svg.querySelectorAll('text').length > 5).length,
    well_formed: [...document.images].filter(image => image.naturalWidth > 0).length,
    overflows: page.documentElement.scrollWidth > $2,
    loaders: all('script, [src], link:not([href=\'data:,\'])').length,
    requests: frames[0].performance.getEntriesByType('resource').length})
">
<iframe src="$1" width="$2" height="800" frameborder="0"></iframe>
$(printf '<img src="%s">' figure-*.svg)
END
    HOME=$PWD timeout -k 5 "$patience_s" chromium --headless --no-sandbox --disable-gpu --no-first-run \
        --disable-background-networking --disable-component-update --no-proxy-server \
        --host-resolver-rules='MAP * ~NOTFOUND' --allow-file-access-from-files \
        --user-data-dir="$PWD/profile" --enable-logging=stderr --dump-dom \
        "file://$PWD/frame.html" >dom 2>err
    sed -n 's/.*SEEN \({.*}\).*/\1/p' dom |
        jq --argjson messages "$(grep -c ':CONSOLE' err || true)" '.console = $messages' >out
}

# is_sound PAGE WIDTH FIGURES
is_sound() {
    inspect "$1" "$2"
    holds ". == {figures: $3, drawn: $3, well_formed: $3,
                 overflows: false, loaders: 0, requests: 0, console: 0}"
}

page_of() {
    exits 0 report "$@" --format=html
    take_figures
    mv out page.html
}

test_a_page_is_sound_at_both_widths() {
    many_locks run.jsonl 20
    page_of run.jsonl
    is_sound page.html 1280 12
    is_sound page.html 360 12
}

test_hostile_names_do_nothing() {
    hostile_run run.jsonl
    page_of run.jsonl
    is_sound page.html 360 6
}

test_runs_side_by_side_are_sound() {
    many_locks run.jsonl 3
    page_of run.jsonl "$fixture"
    is_sound page.html 360 1
}

test_the_inspection_notices_a_bad_page() {
    page_of "$fixture"
    sed 's|</body>|<img src="missing.png"><figure style="width:900px">wide</figure>&|' page.html >bad.html
    sed -i 's|</svg>|\&|' figure-1.svg
    inspect bad.html 360
    holds '.console > 0 and .loaders == 1 and .overflows and .drawn == .figures - 1
           and .well_formed == .drawn - 1'
}

run_tests
