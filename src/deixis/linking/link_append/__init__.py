"""Link-Append (Bohnet, Alberti and Collins 2023), in the text form of its published decoder.

A model reads one sentence at a time, between `|` and `**`. The earlier text comes first, with its
chains bracketed and numbered, and each sentence starts with its speaker, or `_` for none:

    coref: w _ [1 Ada ] said [1 she ] lost a key . | _ She found it later . **

It answers with actions. A mention is its words, `##`, and the three words after it:

    She ## found it later -> [1 ;; it ## later . ** -> a key ## . | _ ;;

The first is an Append, and the second a Link. `None [+E+]` shifts with no action.
"""
