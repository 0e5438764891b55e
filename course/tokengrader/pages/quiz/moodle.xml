<?xml version="1.0" encoding="UTF-8"?>
<!-- {{ sign }} -->
<quiz>
{% for question, variants in quiz.variants.items() %}
{% set place = "%02d" | format(loop.index) %}
<question type="category">
{# A slash would start another level. #}
<category><text>$course$/top/{{ quiz.title | replace("/", "-") | truncate(180) }} {{ quiz.id[:4] }}/{{ place }} {{ question.title | replace("/", "-") }}</text></category>
</question>
{% for variant in variants %}
<question type="multichoice">
<name><text>Question {{ place }}, variant {{ loop.index }}</text></name>
<questiontext format="html"><text>{{ markup.block(variant.text) }}</text></questiontext>
<generalfeedback format="html"><text>{{ markup.block(variant.draw.working) }}</text></generalfeedback>
<defaultgrade>1</defaultgrade>
<penalty>0.3333333</penalty>
<hidden>0</hidden>
<single>true</single>
<shuffleanswers>true</shuffleanswers>
<answernumbering>ABCD</answernumbering>
{% for option in variant.options %}
<answer fraction="{{ 100 if loop.index0 == variant.key else 0 }}" format="html">
<text>{{ markup.block(option.text) }}</text>
<feedback format="html"><text>{{ markup.block(option.why) }}</text></feedback>
</answer>
{% endfor %}
</question>
{% endfor %}
{% endfor %}
</quiz>
