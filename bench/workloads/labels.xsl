<?xml version="1.0"?>
<!-- xsltproc's timed input: a label for each parcel, the largest first. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:template match="/">
    <parcels>
      <xsl:apply-templates select="orders/order[not(contains(note, 'collect'))]">
        <xsl:sort select="sum(item/@count)" data-type="number" order="descending"/>
      </xsl:apply-templates>
    </parcels>
  </xsl:template>
  <xsl:template name="line">
    <xsl:param name="text"/>
    <line size="{string-length($text)}"><xsl:value-of select="substring($text, 1, 16)"/></line>
  </xsl:template>
  <xsl:template match="order">
    <label number="{position()}">
      <xsl:call-template name="line">
        <xsl:with-param name="text" select="concat(customer, ', ', @city)"/>
      </xsl:call-template>
      <xsl:for-each select="item">
        <xsl:choose>
          <xsl:when test="@count = 1 or position() = last()"><xsl:copy-of select="."/></xsl:when>
          <xsl:otherwise><box of="{@count}" after="{preceding-sibling::item[1]}"/></xsl:otherwise>
        </xsl:choose>
      </xsl:for-each>
    </label>
  </xsl:template>
</xsl:stylesheet>
