version: 1
rules:
  - id: icons.png
    level: MUST
    actor: host
    summary: A client that shows icons can show PNG.
    untested: Concerns rendering in the host's user interface.
    stated:
      - 2025-11-25 basic/index#icons 71c71edc
      - 2026-07-28 basic/index#icons 71c71edc
    restated:
      - 2025-11-25 schema#icons 71c71edc
      - 2026-07-28 schema#icons 71c71edc

  - id: icons.jpeg
    level: MUST
    actor: host
    summary: A client that shows icons can show JPEG.
    untested: Concerns rendering in the host's user interface.
    stated:
      - 2025-11-25 basic/index#icons 78f4a2ac
      - 2026-07-28 basic/index#icons 78f4a2ac
    restated:
      - 2025-11-25 schema#icons 78f4a2ac
      - 2026-07-28 schema#icons 78f4a2ac

  - id: icons.svg
    level: SHOULD
    actor: host
    summary: A client that shows icons can show SVG.
    untested: Concerns rendering in the host's user interface.
    stated:
      - 2025-11-25 basic/index#icons e8d54b6f
      - 2026-07-28 basic/index#icons e8d54b6f
    restated:
      - 2025-11-25 schema#icons eb5f85e6
      - 2026-07-28 schema#icons eb5f85e6

  - id: icons.webp
    level: SHOULD
    actor: host
    summary: A client that shows icons can show WebP.
    untested: Concerns rendering in the host's user interface.
    stated:
      - 2025-11-25 basic/index#icons 9fb32da0
      - 2026-07-28 basic/index#icons 9fb32da0
    restated:
      - 2025-11-25 schema#icons 9fb32da0
      - 2026-07-28 schema#icons 9fb32da0

  - id: icons.untrusted
    level: MUST
    actor: host
    summary: Whoever displays an icon distrusts its metadata and its bytes.
    untested: Binds whoever fetches and displays icons, which an SDK does not do.
    stated:
      - 2025-11-25 basic/index#icons 04ef86e9
      - 2026-07-28 basic/index#icons 04ef86e9

  - id: icons.safe-scheme
    level: MUST
    actor: host
    summary: An icon is loaded only from an https or data URI.
    untested: Binds whoever fetches and displays icons, which an SDK does not do.
    stated:
      - 2025-11-25 basic/index#icons 53bf3b69
      - 2026-07-28 basic/index#icons 53bf3b69

  - id: icons.unsafe-scheme-rejected
    level: MUST
    actor: client
    summary: A client refuses an icon whose URI has a dangerous scheme, such as javascript or file.
    untested: The host can still refuse an icon that its SDK has passed on, so an SDK cannot be seen to break this.
    stated:
      - 2025-11-25 basic/index#icons a1744d47
      - 2026-07-28 basic/index#icons a1744d47

  - id: icons.redirects
    level: MUST
    actor: host
    summary: Fetching an icon follows no redirect to another scheme or origin.
    untested: Binds whoever fetches and displays icons, which an SDK does not do.
    stated:
      - 2025-11-25 basic/index#icons 13cef872
      - 2026-07-28 basic/index#icons 13cef872

  - id: icons.resource-limits
    level: MUST
    actor: host
    summary: Huge or many-framed images do not exhaust whoever displays them.
    untested: Binds whoever fetches and displays icons, which an SDK does not do.
    stated:
      - 2025-11-25 basic/index#icons 1cd60334
      - 2026-07-28 basic/index#icons 1cd60334

  - id: icons.no-credentials
    level: MUST
    actor: host
    summary: No cookies or tokens accompany the request for an icon.
    untested: Binds whoever fetches and displays icons, which an SDK does not do.
    stated:
      - 2025-11-25 basic/index#icons 559571f2
      - 2026-07-28 basic/index#icons 559571f2

  - id: icons.same-origin
    level: MUST
    actor: host
    summary: Whoever loads an icon checks that it shares the server's origin.
    untested: Binds whoever fetches and displays icons, which an SDK does not do.
    stated:
      - 2025-11-25 basic/index#icons 6623251d
      - 2026-07-28 basic/index#icons 6623251d
    restated:
      - 2025-11-25 schema#icon 8745d45f
      - 2026-07-28 schema#icon ef520583

  - id: icons.content-checked
    level: MUST
    actor: host
    summary: An icon's type and bytes are checked before it is displayed.
    untested: Binds whoever fetches and displays icons, which an SDK does not do.
    stated:
      - 2025-11-25 basic/index#icons e097cb36
      - 2026-07-28 basic/index#icons e097cb36

  - id: icons.type-allowlist
    level: MUST
    actor: host
    summary: Only image types on a fixed list are displayed.
    untested: Binds whoever fetches and displays icons, which an SDK does not do.
    stated:
      - 2025-11-25 basic/index#icons c4ba1fe6
      - 2026-07-28 basic/index#icons c4ba1fe6

  - id: icons.svg-precautions
    level: SHOULD
    actor: host
    summary: An SVG icon is handled as something that may hold scripts.
    untested: Binds whoever fetches and displays icons, which an SDK does not do.
    stated:
      - 2025-11-25 schema#icon fd0b98d8
      - 2026-07-28 schema#icon fd0b98d8
