<?xml version="1.0" encoding="UTF-8"?>
<manifest identifier="m{{ quiz.id }}" xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1">
<metadata><schema>IMS Content</schema><schemaversion>1.1.3</schemaversion></metadata>
<organizations/>
<resources>
<resource identifier="q{{ quiz.id }}" type="imsqti_xmlv1p2">
<file href="q{{ quiz.id }}/q{{ quiz.id }}.xml"/>
<dependency identifierref="s{{ quiz.id }}"/>
</resource>
<resource identifier="s{{ quiz.id }}" type="associatedcontent/imscc_xmlv1p1/learning-application-resource" href="q{{ quiz.id }}/assessment_meta.xml">
<file href="q{{ quiz.id }}/assessment_meta.xml"/>
</resource>
</resources>
</manifest>
