<?xml version="1.0" encoding="UTF-8"?>
<!-- {{ sign }} -->
{% macro material(markdown) %}
<material><mattext texttype="text/html">{{ markup.block(markdown) }}</mattext></material>
{%- endmacro %}
{% macro field(label, entry) %}
<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>
{%- endmacro %}
{% macro feedback(name, markdown) %}
<itemfeedback ident="{{ name }}"><flow_mat>{{ material(markdown) }}</flow_mat></itemfeedback>
{%- endmacro %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="q{{ quiz.id }}" title="{{ quiz.title }}">
<qtimetadata>{{ field("cc_maxattempts", 1) }}</qtimetadata>
<section ident="root_section">
{% for question, variants in quiz.variants.items() %}
{% set group = "g" ~ quiz.id ~ "_" ~ loop.index %}
<section ident="{{ group }}" title="{{ question.title }}">
<selection_ordering><selection>
<selection_number>1</selection_number>
<selection_extension><points_per_item>1</points_per_item></selection_extension>
</selection></selection_ordering>
{% for variant in variants %}
<item ident="{{ group }}_{{ loop.index }}" title="Variant {{ loop.index }}">
<itemmetadata><qtimetadata>
{{ field("question_type", "multiple_choice_question") }}
{{ field("points_possible", 1) }}
</qtimetadata></itemmetadata>
<presentation>
{{ material(variant.text) }}
<response_lid ident="response1" rcardinality="Single"><render_choice>
{% for option in variant.options %}
<response_label ident="option{{ loop.index0 }}">{{ material(option.text) }}</response_label>
{% endfor %}
</render_choice></response_lid>
</presentation>
<resprocessing>
<outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
<respcondition continue="Yes">
<conditionvar><other/></conditionvar>
<displayfeedback feedbacktype="Response" linkrefid="general_fb"/>
</respcondition>
{% for option in variant.options %}
{% if option.why %}
<respcondition continue="Yes">
<conditionvar><varequal respident="response1">option{{ loop.index0 }}</varequal></conditionvar>
<displayfeedback feedbacktype="Response" linkrefid="option{{ loop.index0 }}_fb"/>
</respcondition>
{% endif %}
{% endfor %}
<respcondition continue="No">
<conditionvar><varequal respident="response1">option{{ variant.key }}</varequal></conditionvar>
<setvar action="Set" varname="SCORE">100</setvar>
</respcondition>
</resprocessing>
{{ feedback("general_fb", variant.draw.working) }}
{% for option in variant.options %}
{% if option.why %}
{{ feedback("option" ~ loop.index0 ~ "_fb", option.why) }}
{% endif %}
{% endfor %}
</item>
{% endfor %}
</section>
{% endfor %}
</section>
</assessment>
</questestinterop>
