"""The files that all the documents of an MMAX2 project share."""

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
COMMON_PATHS = "common_paths.xml"

_COMMON_PATHS = """<common_paths>
<basedata_path>Basedata/</basedata_path>
<markable_path>Markables/</markable_path>
<scheme_path>Schemes/</scheme_path>
<style_path>Styles/</style_path>
<customization_path>Customizations/</customization_path>
<views><stylesheet>default_style.xsl</stylesheet></views>
<annotations>
<level name="coref" schemefile="coref.xml" customization_file="plain.xml">$_coref_level.xml</level>
<level name="sentence" schemefile="sentence.xml"
       customization_file="plain.xml">$_sentence_level.xml</level>
</annotations>
</common_paths>
"""

_COREF_SCHEME = """<annotationscheme>
<attribute id="coref_class" name="coref_class" type="markable_set" color="green" width="2">
<value id="set" name="coref_class"/>
</attribute>
</annotationscheme>
"""

_SENTENCE_SCHEME = """<annotationscheme>
<attribute id="speaker" name="speaker" type="freetext"><value id="name" name="speaker"/></attribute>
</annotationscheme>
"""

_STYLE = """<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:mmax="org.eml.MMAX2.discourse.MMAX2DiscourseLoader"
    xmlns:coref="www.eml.org/NameSpaces/coref" xmlns:sentence="www.eml.org/NameSpaces/sentence">
<xsl:output method="text"/>
<xsl:strip-space elements="*"/>
<xsl:template match="word">
  <xsl:value-of select="mmax:registerDiscourseElement(@id)"/>
  <xsl:text> </xsl:text>
  <xsl:apply-templates select="mmax:getStartedMarkables(@id)" mode="before"/>
  <xsl:value-of select="mmax:setDiscourseElementStart()"/>
  <xsl:value-of select="."/>
  <xsl:value-of select="mmax:setDiscourseElementEnd()"/>
  <xsl:apply-templates select="mmax:getEndedMarkables(@id)" mode="after"/>
</xsl:template>
<xsl:template match="coref:markable" mode="before">
  <xsl:value-of select="mmax:addLeftMarkableHandle(@mmax_level, @id, '[')"/>
</xsl:template>
<xsl:template match="coref:markable" mode="after">
  <xsl:value-of select="mmax:addRightMarkableHandle(@mmax_level, @id, ']')"/>
</xsl:template>
<xsl:template match="sentence:markable" mode="after"><xsl:text>&#10;</xsl:text></xsl:template>
</xsl:stylesheet>
"""

_WORDS_DTD = """<!ELEMENT words (word*)>
<!ELEMENT word (#PCDATA)>
<!ATTLIST word id ID #REQUIRED>
"""

_MARKABLES_DTD = """<!ELEMENT markables (markable*)>
<!ATTLIST markable id ID #REQUIRED>
"""

PROJECT_FILES = {
    COMMON_PATHS: DECLARATION + _COMMON_PATHS,
    "Basedata/words.dtd": _WORDS_DTD,
    "Markables/markables.dtd": _MARKABLES_DTD,
    "Schemes/coref.xml": DECLARATION + _COREF_SCHEME,
    "Schemes/sentence.xml": DECLARATION + _SENTENCE_SCHEME,
    "Styles/default_style.xsl": DECLARATION + _STYLE,
    "Customizations/plain.xml": DECLARATION + "<customization/>\n",
}
EDITABLE_FILES = tuple(name for name in PROJECT_FILES if name != COMMON_PATHS)
